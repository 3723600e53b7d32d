include "csp_predicates.mzn";

% Each value needs a place for each one before it, so none is above the length.
predicate fzn_seq_precede_chain_int(array[int] of var int: xs) =
  forall (x in xs) (x <= length(xs)) /\ csp_value_precedence([value | value in 1..length(xs)], xs);
