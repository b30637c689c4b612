import type { Agent } from "../agent.ts";
import { EVENTS } from "../dialect.ts";
import { asText } from "../fields.ts";
import { hooksOnly } from "../read-hook.ts";
import { droidSetup } from "./setup.ts";

export const droid: Agent = {
  name: "droid",
  label: "Droid",
  setup: droidSetup,
  program: { names: ["droid"], headless: /^exec( |$)/ },
  blindSpots: [
    "An approved command looks blocked until it ends or you look at it",
    "Interrupts and errors are not reported",
  ],
  adapt: hooksOnly({
    events: {
      ...EVENTS,
      // A notice with no type is a request, unless it is the reminder that follows an idle minute.
      Notification(payload, _memory, { message }) {
        const guessed = /waiting for (your )?input/i.test(asText(message))
          ? "idle_prompt"
          : "permission_prompt";
        return EVENTS.Notification({
          ...payload,
          notification_type: payload.notification_type ?? guessed,
        });
      },
    },
  }),
};
