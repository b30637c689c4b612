export { SETUPS } from "./catalog.ts";
