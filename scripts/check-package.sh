#!/usr/bin/env bash
# Installs a tarball or a git URL into an empty project, and uses it as a user would. By default it packs this checkout.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
if [ $# -eq 0 ]; then
  (cd "$checkout" && npm pack --silent --pack-destination "$project" > /dev/null)
  set -- "$project"/whorl-*.tgz
fi

cd "$project"
echo '{ "type": "module", "private": true }' > package.json
npm install --silent --no-audit "$1"
models=node_modules/whorl/models
grep -q chevrotain node_modules/whorl/dist/THIRD-PARTY-NOTICES.txt

npx --no -- whorl --version
npx --no -- whorl-spin -V
npx --no -- whorl playground --html playground.html
npx --no -- whorl test $models/needham-schroeder.pml
# Large enough to start a thread.
npx --no -- whorl verify $models/combination-lock.pml --check deadlock --reduce none --workers 2 --engine explicit
npx --no -- whorl verify $models/turn-lock.pml --check assertions --engine symbolic

cat > use.ts <<EOF
import { type Result, verify } from "whorl";
import { parse } from "whorl/browser";
const { results } = await verify({ file: "$models/combination-lock.pml" }, { checks: ["deadlock"], reduce: false, workers: 2 });
const verdict: Result["verdict"] = results[0].verdict;
if (verdict !== "holds") throw new Error(verdict);
if (parse({ text: "init { skip }" }).kind !== "parsed") throw new Error("the build for browsers does not work");
// @ts-expect-error: this shows that the declarations were found.
export const misuse = () => verify({ text: "" }, { fairness: "some" });
EOF
"$checkout/node_modules/.bin/tsc" --strict --module nodenext --target es2022 use.ts
node use.js
node --input-type=commonjs --eval 'process.exitCode = require("whorl").translateLtl("[] p").kind === "translated" ? 0 : 1'
echo "The package works on Node $(node --version)."
