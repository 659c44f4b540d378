import { expect, test } from "vitest";
import { generateModel } from "../../tools/crosscheck/generate/model";
import { list, node, orSimpler, render, shrink } from "../../tools/crosscheck/tree";

test("a seed fixes the model", () => {
  expect(render(generateModel(7, "spin"))).toBe(render(generateModel(7, "spin")));
  expect(render(generateModel(7, "spin"))).not.toBe(render(generateModel(8, "spin")));
});

test("shrinking keeps only what the failure needs", async () => {
  const inner = list(["b", "fault", "c"], "; ", 1);
  const tree = list(["a", orSimpler(node`atomic { ${inner} }`, inner), "d"], "; ", 1);
  expect(render(await shrink(tree, async (text) => text.includes("fault")))).toBe("fault");
  expect(render(await shrink(tree, async (text) => /atomic.*c }.*d/.test(text)))).toBe("atomic { c }; d");
});
