include "csp_predicates.mzn";

% MiniZinc allows negative sizes, and the solver's constraint does not.
predicate fzn_diffn(
  array[int] of var int: x, array[int] of var int: y, array[int] of var int: dx, array[int] of var int: dy
) =
  if forall (size in dx ++ dy) (has_bounds(size) /\ lb(size) >= 0) then csp_no_overlap(x, y, dx, dy, true)
  else
    forall (i, j in index_set(x) where i < j) (
      x[i] + dx[i] <= x[j] \/ x[j] + dx[j] <= x[i] \/ y[i] + dy[i] <= y[j] \/ y[j] + dy[j] <= y[i]
    )
  endif;
