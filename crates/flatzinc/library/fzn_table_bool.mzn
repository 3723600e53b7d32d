include "fzn_table_int.mzn";

predicate fzn_table_bool(array[int] of var bool: x, array[int, int] of bool: t) =
  fzn_table_int(arrayXd(x, [bool2int(item) | item in x]), arrayXd(t, [bool2int(cell) | cell in t]));
