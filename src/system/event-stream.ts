import { EventSourceParserStream } from "eventsource-parser/stream";

/** The JSON values in a stream of server-sent events. The board's page uses this too. */
export async function* eventsIn<T>(body: NonNullable<Response["body"]>): AsyncGenerator<T> {
  const events = body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .getReader();
  // Safari cannot iterate over a stream.
  for (let read = await events.read(); !read.done; read = await events.read()) {
    yield JSON.parse(read.value.data);
  }
}
