/** A title that no other pane, tab or window has. */
export const newMarker = (): string => `Beckon ${crypto.randomUUID().slice(0, 8)}`;
