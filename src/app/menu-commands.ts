import { openBoard } from "../board/open.ts";
import type { Server } from "../http/server.ts";
import type { Service, Visit } from "../http/service.ts";
import type { Notifier } from "../notify/notifier.ts";
import { formatPlace } from "../sessions/words.ts";
import { openSetup } from "../setup/interactive.ts";
import { Failure, messageOf } from "../system/errors.ts";
import { settleToken } from "../terminals/raise-by-token.ts";
import type { MenuCommand } from "../tray/view.ts";

/** Carries out a click. A menu has no place for an answer, so a failure is a notification. */
export async function runMenuCommand(
  command: MenuCommand,
  service: Service,
  notifier: Pick<Notifier, "show">,
  boardUrl: Server["boardUrl"],
): Promise<void> {
  try {
    const visit = await carryOut(command, service, boardUrl).finally(settleToken);
    if (!visit?.session || !visit.remedy) return;
    await notifier.show({
      title: `${formatPlace(visit.session)} is in ${visit.where}`,
      body: visit.remedy,
      urgent: false,
    });
  } catch (error) {
    await notifier.show({
      title: messageOf(error),
      body: (error instanceof Failure && error.remedy) || "Nothing was changed.",
      urgent: false,
    });
  }
}

async function carryOut(
  command: MenuCommand,
  service: Service,
  boardUrl: Server["boardUrl"],
): Promise<Visit | undefined> {
  switch (command.kind) {
    case "focus":
      return service.focus(command.id);
    case "next":
    case "previous":
      return service.step(command.kind === "next" ? 1 : -1);
    case "act":
      return void (await service.act(command.id, command.action));
    case "dismiss-all":
      return void (await service.dismissAll());
    case "rule":
      return void (await (command.on
        ? service.addRule(command.rule)
        : service.removeRule(command.rule)));
    case "open":
      return showBoard(boardUrl);
    // A menu takes no text, so the board's field does.
    case "rename":
      return showBoard((limits) => `${boardUrl(limits)}&rename=${encodeURIComponent(command.id)}`);
    case "pause":
      return void (await service.pause(command.forMs));
    case "resume":
      return void (await service.resume());
    case "switch":
      return void (await service.turn(command.name, command.on));
    case "setup":
      return void (await openSetup());
    case "quit":
      return void service.stop();
  }
}

async function showBoard(boardUrl: Server["boardUrl"]): Promise<undefined> {
  if (!(await openBoard(boardUrl)))
    throw new Failure("No browser opened", "Run `beckon open --print` for the board's address.");
}
