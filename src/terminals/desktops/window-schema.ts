import * as z from "zod/mini";
import { textField } from "../programs.ts";

/** A window as Beckon's own code inside GNOME or Plasma describes it. */
export const windowSchema = z.object({
  id: z.string(),
  pid: z.number(),
  title: textField,
  front: z.boolean(),
  app: textField,
});
