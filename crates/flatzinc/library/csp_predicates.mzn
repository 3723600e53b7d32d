% The solver's own predicates. FlatZinc arrays lose their index sets, so `first` stands for an array's first index.
predicate csp_table(array[int] of var int: x, array[int] of int: rows);
predicate csp_table_imp(array[int] of var int: x, array[int] of int: rows, var bool: b);
predicate csp_forbidden_imp(array[int] of var int: x, array[int] of int: rows, var bool: b);
predicate csp_regular(array[int] of var int: x, array[int] of int: symbols, array[int] of int: d, int: q0, set of int: F);
predicate csp_regular_nfa(array[int] of var int: x, array[int] of int: symbols, array[int] of set of int: d, int: q0,
                          set of int: F);
predicate csp_inverse(array[int] of var int: f, int: f_first, array[int] of var int: g, int: g_first);
predicate csp_circuit(array[int] of var int: x, int: first);
predicate csp_subcircuit(array[int] of var int: x, int: first);
predicate csp_connected(array[int] of var bool: nodes, int: first, array[int] of int: from, array[int] of int: to,
                        array[int] of var bool: edges);
predicate csp_no_overlap(array[int] of var int: x, array[int] of var int: y, array[int] of var int: dx,
                         array[int] of var int: dy, bool: is_strict);
predicate csp_bin_packing(array[int] of var int: load, int: first, array[int] of var int: bin, array[int] of int: size);
predicate csp_cardinality(array[int] of var int: x, array[int] of int: values, array[int] of var int: counts);
predicate csp_value_precedence(array[int] of int: values, array[int] of var int: x);

function int: csp_first(array[int] of var int: x) = if length(x) = 0 then 1 else min(index_set(x)) endif;

% Gives bounds to variables that may have none.
predicate csp_all_in(array[int] of var int: x, set of int: values) = forall (item in x) (item in values);
