export type * from "../../../protocol/typescript/src/protocol";
