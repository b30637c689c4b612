import type { Multiplexer } from "../layers.ts";
import { herdr } from "./herdr.ts";
import { screen } from "./screen.ts";
import { tmux } from "./tmux.ts";
import { zellij } from "./zellij.ts";

export const MULTIPLEXERS: readonly Multiplexer[] = [tmux, zellij, screen, herdr];
