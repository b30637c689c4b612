// The replies are made up, and model-labelled.
import { expect, it } from "vitest";
import { replyEnding } from "../../src/agents/reply-ending.ts";

const FENCE = "```";

it.each([
  "Shall I push?",
  "The tests pass.\n\nShall I push?\n\n",
  "Done.\r\nShall I push?\r\n",
  "Really?!",
  "Push now???",
  "**Shall I push?**",
  "**Shall I push**?",
  "_Shall I push?_ ",
  "It is fixed (or did you mean the other cart?)",
  'So: "shall I push?"',
  "Shall I push? 🚀",
  "Shall I push? 👍🏽",
  "Shall I push❓",
  "<b>Shall I push?</b><br>",
  "[Shall I open the pull request?](https://example.com/new)",
  "Shall I call it `cart`?",
  "## What next?",
  "Two things are open:\n- The name\n- Shall I push?",
  "1. The cart\n\n    Shall I paint it?",
  "Shall I push?\n\n---",
  `Shall I run this?\n\n${FENCE}sh\nrm -r build.\n${FENCE}`,
  "Shall I run this?\n\n    rm -r build",
  `${FENCE}\na.\n${FENCE}\nIs that right?`,
  `${FENCE}ls${FENCE} shows nothing. Is that right?`,
  "Dois-je continuer ?",
  "« Dois-je continuer\u00a0? »",
  "¿Sigo?",
  "Продолжить?",
  "要我继续吗？",
  "需要我继续吗",
  "「続けますか？」",
  "このまま続けますか。",
  "계속할까요?",
  "هل أتابع؟\u200f",
  "האם להמשיך?",
  "Να συνεχίσω;",
  "Να κάνω push\u037e",
  "Շարունակե՞մ։",
  "ልቀጥል፧",
  "ให้ทำต่อไหมครับ",
  "क्या मैं जारी रखूँ?",
])("takes %j for a question", (reply) => expect(replyEnding(reply).asks).toBe(true));

it.each([
  "",
  "?",
  "The tests pass.",
  "Why did it fail? The port was taken. It is fixed.",
  "Why did it fail?\n\nThe port was taken",
  "What changed?\n- the cart\n- the till",
  "Let me know if I should push.",
  "The pattern is `colou?`",
  "The pattern is ``a`b?``",
  `Here it is:\n${FENCE}rust\nlet a = read()?\n${FENCE}`,
  `Here it is:\n${FENCE}rust\nlet a = read()?`,
  "Here it is:\n~~~\nwhy?\n~~~",
  `Here it is:\n${FENCE}\`md\n${FENCE}\nwhy?\n${FENCE}\nwhy?\n${FENCE}\``,
  `- Run it:\n  ${FENCE}\n  why?\n  ${FENCE}`,
  "Here it is:\n\n    let a = read()?",
  "See https://example.com/?q=1",
  "See [the search](https://example.com/find?)",
  "| cart | who knows? |",
  "Owner: ?",
  "WHERE id = ?",
  "Call stop();",
  "Έγινε.",
  "已经完成了。",
  "完了しました。",
  "Done. <!-- really? -->",
])("takes %j for no question", (reply) => expect(replyEnding(reply).asks).toBe(false));

it.each([
  ["question", "Which store?\n\n1. Redis\n2. SQLite\n\nI lean towards the second."],
  [
    "question",
    "Where do drafts go?\n\n**A) The browser** is simple.\n\n**B) The server** is safe.",
  ],
  ["question", "Before I start:\n1. Is this for staff only? It changes the login.\n2. A deadline"],
  ["question", "This drops the table. Continue? (y/n)"],
  ["question", "Can you send the log? It shows whether the lock is taken."],
  ["question", 'Pushed. Shall I tag it?\n\n::git-push{cwd="/srv/shop"}'],
  ["question", "Step 1 is done. Want me to start on step 2?"],
  ["question", "The file is gone. Want me to restore it, or remove the line?"],
  ["question", "Soll ich die Tests auch anpassen?"],
  ["request", "There are two ways. Tell me which one and I'll start."],
  ["request", "Let me know which you prefer, or if neither suits."],
  ["request", `Run this and paste what it prints:\n${FENCE}\ndig example.test\n${FENCE}`],
  ["request", "Once you have logged in, I'll retry the upload."],
  ["request", "That is the plan. If this looks right, I’ll begin."],
  ["request", "I still need the name of the test server."],
  ["request", "ログを共有してください。"],
  ["offer", "The cart is fixed. Want me to add tests too?"],
  ["offer", "Released. Shall I also tidy the tags?"],
  ["offer", "Done. Would you like me to commit it? It touches:\n- `cart.ts`"],
  ["offer", "Merged. Anything else?"],
  ["offer", "Fixed. Please let me know if it happens again."],
  ["offer", "Fixed. If it still fails, send me the log."],
  ["offer", "If you want, I can do the same for the import."],
  ["statement", "To try it:\n1. Start the app.\n2. Confirm that the log grows."],
  ["statement", "Is it safe? Yes, the lock is held throughout."],
  ["statement", 'The title is now "Discard changes?"\n\nThe buttons are unchanged.'],
  ["statement", "Which one is faster?\n\nI timed both.\n\nThe map is."],
  ["statement", 'Pushed.\n\n::git-push{branch="why?"}'],
])("finds a %s at the end of %j", (kind, reply) => {
  const asks = kind === "question" || kind === "request";
  expect(replyEnding(reply)).toMatchObject({ kind, asks });
});

it("gives the last line of prose", () => {
  const reply = `First.\n\nThe last words.\n${FENCE}\ncode\n${FENCE}\n`;
  expect(replyEnding(reply).lastLine).toBe("The last words.");
});

it.each(["`", " ", "?", "<a", "*", "՞", "\n"])("reads 2 MB of %j to the end", (piece) => {
  expect(replyEnding(`Well ${piece.repeat(2 << 20)} then, shall I?`).asks).toBe(true);
});
