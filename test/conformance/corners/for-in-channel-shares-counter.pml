// Two loops over channels in one block share their counter.
typedef M { byte v }
chan c = [2] of { M };
chan d = [2] of { M };
active proctype P() {
  M m;
  if :: c!1 :: skip fi;
  for (m in c) { skip }
  if :: nempty(c) -> c?_ :: empty(c) fi;
  m.v = 0;
  for (m in d) { skip }
  skip
}
