% The solver's own predicates. FlatZinc arrays lose their index sets, so `first` stands for an array's first index.
predicate csp_table(array[int] of var int: x, array[int] of int: rows);
predicate csp_table_imp(array[int] of var int: x, array[int] of int: rows, var bool: b);
predicate csp_forbidden_imp(array[int] of var int: x, array[int] of int: rows, var bool: b);
predicate csp_regular(array[int] of var int: x, array[int] of int: symbols, array[int] of int: d, int: q0, set of int: F);
predicate csp_regular_nfa(array[int] of var int: x, array[int] of int: symbols, array[int] of set of int: d, int: q0,
                          set of int: F);
predicate csp_inverse(array[int] of var int: f, int: f_first, array[int] of var int: g, int: g_first);

function int: csp_first(array[int] of var int: x) = if length(x) = 0 then 1 else min(index_set(x)) endif;

% Gives bounds to variables that may have none.
predicate csp_all_in(array[int] of var int: x, set of int: values) = forall (item in x) (item in values);
