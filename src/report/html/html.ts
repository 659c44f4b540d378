import { jsonPieces } from "../json";
import pageStyle from "./page/page.css?raw" with { type: "text" };
import viewerStyle from "./page/viewer/viewer.css?raw" with { type: "text" };
import type { PageData } from "./page-data";

/** page/main.ts, as scripts/page-script.mjs bundles it. */
declare const PAGE_SCRIPT: string;
/** Lists of steps are this deep: page, groups, group, entries, entry, trace, list. */
const LIST_DEPTH = 7;

/** The page may load nothing, and so works offline and leaks nothing of a model. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

export function pageHead(moreStyle = ""): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>Whorl</title>
<style>${viewerStyle}${pageStyle}${moreStyle}</style>
</head>
`;
}

/** One self-contained page, in pieces. Users' text is only ever in the data, which the script shows as text. */
export function* htmlPieces(data: PageData): Generator<string> {
  yield `${pageHead()}<body>
<noscript>This page needs JavaScript.</noscript>
<script id="data" type="application/json">`;
  for (const piece of jsonPieces(data, LIST_DEPTH)) yield piece.replaceAll("<", "\\u003c");
  yield `</script>\n<script type="module">${PAGE_SCRIPT}</script>\n</body>\n</html>\n`;
}
