import { describe, expect, it } from "vitest";
import { parsePanOptions } from "../../src/cli/spin/pan-options";
import { parseSpinOptions } from "../../src/cli/spin/spin-options";

function spin(line: string): unknown {
  return parseSpinOptions(line.split(" "));
}

function pan(line: string): unknown {
  return parsePanOptions(line.split(" "));
}

describe("spin's flags", () => {
  it("mean one thing before -run and another after it", () => {
    expect(spin("-l -N c.pml -f p m.pml")).toMatchObject({ locals: true, claimFile: "c.pml", formula: "p" });
    expect(spin("-search -l -N c -f m.pml")).toMatchObject({ model: "m.pml", panArguments: ["-l", "-N", "c", "-f"] });
  });

  it("give the model its defines from either side, and pan its own", () => {
    expect(spin("-DA -DGONE -run -DB=2 -DNP=3 -DDEBUG -UGONE -DSAFETY -DMEMLIM=9 -O2 -np -ltl p m.pml")).toMatchObject({
      defines: ["A", "B=2", "NP=3", "DEBUG"],
      panArguments: ["-DSAFETY", "-DMEMLIM=9", "-DNP", "-N", "p"],
    });
  });

  it.each(["-m", "-J", "-o6", "-pp", "-n", "-E-imacros", "-Pm4"])("refuse %s by name", (flag) => {
    expect(spin(`${flag} m.pml`)).toMatchObject({ reason: expect.stringContaining(`option ${flag} is not`) });
  });

  it("take what -E hands to the preprocessor", () => {
    expect(parseSpinOptions(["-E-DA=1 -I lib -P", "-E-DB", "-E-UB", "-O2", "-Pcpp", "m.pml"])).toMatchObject({
      defines: ["A=1"],
      includeDirectories: ["lib"],
    });
  });

  it("never let a flag of pan weaken a search from before -run", () => {
    expect(spin("-m1000 -w20 -E -noclaim -ltl p -run m.pml")).toMatchObject({
      misplaced: ["-E", "-noclaim"],
      panArguments: ["-N", "p"],
    });
  });

  it("take a trail after the model, and a claim without a name", () => {
    expect(spin("m.pml -replay m.trail")).toMatchObject({ job: "replay", model: "m.pml", trailFile: "m.trail" });
    expect(spin("-run -N m.pml")).toMatchObject({ model: "m.pml", panArguments: ["-N", ""] });
    expect(pan("-N -a")).toEqual({ kind: "options", acceptance: true });
  });

  it("refuse a missing value and a second model", () => {
    expect(spin("-f")).toMatchObject({ reason: "-f needs a value" });
    expect(spin("a.pml b.pml")).toMatchObject({ reason: expect.stringContaining("one model") });
  });
});

describe("pan's flags", () => {
  it("accept tuning and do nothing with it", () => {
    expect(
      pan(
        "-m100 -w28 -i -DVECTORSZ=4096 -DCOLLAPSE -DNFAIR=3 -DXUSAFE -DREACH -DBFS -DNCORE -DBFS_PAR -DP_RAND -X -k3 -RS88 -t_reverse",
      ),
    ).toEqual({
      kind: "options",
    });
  });

  it("take numbers", () => {
    expect(pan("-c0 -N1 -Q2 -DMEMLIM=64")).toMatchObject({ errorLimit: Infinity, claim: 1, minutes: 2, megabytes: 64 });
  });

  it.each(["-J", "-D", "-DNOSTUTTER", "-DMEMLIM=lots"])("refuse %s by name", (flag) => {
    expect(pan(flag)).toMatchObject({ kind: "refused", reason: expect.stringContaining(flag) });
  });
});
