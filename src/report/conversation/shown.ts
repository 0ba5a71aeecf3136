/** A stretch of text. It may be marked: as a fault, as asked for and not sent, or as sent and not asked for. */
export type Piece = [text: string, mark?: "mark" | "del" | "ins"];

/** One message of a conversation, ready to be shown. Its texts are printable. */
export interface ShownMessage {
  role: string;
  pieces: Piece[];
  faults?: string[];
}
