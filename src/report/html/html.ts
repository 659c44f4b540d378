import { jsonPieces } from "../json";
import style from "./page/page.css?raw" with { type: "text" };
import body from "./page/page.html?raw" with { type: "text" };
import script from "./page/page.js?raw" with { type: "text" };
import type { PageData } from "./page-data";

/** The page may load nothing, and so works offline and leaks nothing of a model. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/** One self-contained page, in pieces. Users' text is only ever in the data, which the script shows as text. */
export function* htmlPieces(data: PageData): Generator<string> {
  yield `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>Whorl</title>
<style>${style}</style>
</head>
<body>
${body}
<script id="data" type="application/json">`;
  for (const piece of jsonPieces(data)) yield piece.replaceAll("<", "\\u003c");
  yield `</script>\n<script type="module">${script}</script>\n</body>\n</html>\n`;
}
