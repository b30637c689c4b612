// JavaScript, because tsc would follow these imports and check the browser's code without its DOM types.

import logo from "../../icons/beckon.png" with { type: "file" };
import trayLabels from "../sessions/labels.ts" with { type: "text" };
import session from "../sessions/session.ts" with { type: "text" };
import words from "../sessions/words.ts" with { type: "text" };
import report from "../stats/report.ts" with { type: "text" };
import api from "./page/api.ts" with { type: "text" };
import card from "./page/card.ts" with { type: "text" };
import cardsCss from "./page/cards.css" with { type: "text" };
import dom from "./page/dom.ts" with { type: "text" };
import grid from "./page/grid.ts" with { type: "text" };
import historyCss from "./page/history.css" with { type: "text" };
import history from "./page/history.ts" with { type: "text" };
import indexHtml from "./page/index.html" with { type: "text" };
import keys from "./page/keys.ts" with { type: "text" };
import labels from "./page/labels.ts" with { type: "text" };
import lanes from "./page/lanes.ts" with { type: "text" };
import main from "./page/main.ts" with { type: "text" };
import pageCss from "./page/page.css" with { type: "text" };
import reorder from "./page/reorder.ts" with { type: "text" };

export const PAGE_FILES = new Map([
  ["logo.png", Bun.file(logo)],
  ["tray/labels.ts", trayLabels],
  ["sessions/session.ts", session],
  ["sessions/words.ts", words],
  ["stats/report.ts", report],
  ["board/page/api.ts", api],
  ["board/page/card.ts", card],
  ["board/page/cards.css", cardsCss],
  ["board/page/dom.ts", dom],
  ["board/page/grid.ts", grid],
  ["board/page/history.css", historyCss],
  ["board/page/history.ts", history],
  ["board/page/index.html", indexHtml],
  ["board/page/keys.ts", keys],
  ["board/page/labels.ts", labels],
  ["board/page/lanes.ts", lanes],
  ["board/page/main.ts", main],
  ["board/page/page.css", pageCss],
  ["board/page/reorder.ts", reorder],
]);
