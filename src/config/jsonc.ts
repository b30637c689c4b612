import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";

export interface SyntaxMistake {
  line: number;
  /** Such as "comma expected". */
  what: string;
}

/** Reads JSON that may have comments and trailing commas. An empty text has no value. */
export function parseJsonc(text: string): { value: unknown; mistake?: SyntaxMistake } {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  return { value, mistake: errors[0] && syntaxMistake(text, errors[0]) };
}

export function syntaxMistake(text: string, { error, offset }: ParseError): SyntaxMistake {
  return {
    line: text.slice(0, offset).split(/\r\n?|\n/).length,
    what: printParseErrorCode(error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase(),
  };
}
