/** What makes two failures the same, on one model. */
export interface Signature {
  tool: string;
  /** With `*` for an index. */
  path: string;
  kind: string;
}

export function signatureKey({ tool, path, kind }: Signature): string {
  return `${tool}\n${path}\n${kind}`;
}
