// Written by `make schema` from protocol/schema.json.

export type Mode = "summary" | "brief" | "plain";
export type MessageKind = "system" | "user" | "assistant" | "tool_call" | "tool_result";
export type Severity = "error" | "warning";
export type Status =
  "ok" | "failed" | "timed_out" | "cancelled" | "denied" | "running" | "interrupted";
export type Provider = "openai" | "openai-responses" | "anthropic" | "gemini";

export interface Protocol {
  requests: Requests;
  clientRequests: ClientRequests;
  notifications: Notifications;
}
export interface Requests {
  executeTool: {
    params: ExecuteToolParams;
    result: ToolResult;
  };
  formatResult: {
    params: FormatResultParams;
    result: ToolResult;
  };
  listTools: {
    params: ListToolsParams;
    result: ListToolsResult;
  };
  readOutput: {
    params: ReadOutputParams;
    result: ReadOutputResult;
  };
  searchOutput: {
    params: SearchOutputParams;
    result: SearchOutputResult;
  };
  getResult: {
    params: GetResultParams;
    result: ToolResult;
  };
  listResults: {
    params: ListResultsParams;
    result: ListResultsResult;
  };
  getDocumentLines: {
    params: GetDocumentLinesParams;
    result: GetDocumentLinesResult;
  };
  clearProblems: {
    params: ClearProblemsParams;
    result: ClearProblemsResult;
  };
  getStats: {
    params: GetStatsParams;
    result: GetStatsResult;
  };
  serializeMessages: {
    params: SerializeMessagesParams;
    result: SerializeMessagesResult;
  };
  parseReply: {
    params: ParseReplyParams;
    result: ParseReplyResult;
  };
  fitContext: {
    params: FitContextParams;
    result: FitContextResult;
  };
}
export interface ExecuteToolParams {
  tool: string;
  arguments?: unknown;
  toolCallId?: string | null;
  mode?: Mode | null;
  maxChars?: number | null;
  intent?: string | null;
  workDoneToken?: number | string | null;
}
export interface ToolResult {
  id: string;
  tool: string;
  toolCallId: string;
  status: string;
  success: boolean;
  error: string | null;
  call: string;
  inline: string;
  llmContent: string;
  uiContent: string | null;
  uri: string;
  omitted: [number, number][];
  response: {
    [k: string]: unknown;
  };
  message: Message;
  metadata: Metadata;
  attachments: Attachment[];
}
/**
 * One turn of a conversation, in no provider's format.
 */
export interface Message {
  kind: MessageKind;
  content?: string;
  data_json?: string | null;
}
export interface Metadata {
  bytes: number;
  lines: number;
  durationMs: number;
  summarizer: string;
  budget: number;
  masked: number;
  files: string[];
  findings: Finding[];
  data: {
    [k: string]: unknown;
  };
  tokens: Tokens;
}
/**
 * A failure or diagnostic, and its place in the source where the output names one.
 */
export interface Finding {
  message: string;
  severity: Severity;
  name: string | null;
  path: string | null;
  line: number | null;
  column: number | null;
  outputLine: number | null;
  uri: string | null;
}
export interface Tokens {
  llm: number;
  ui: number;
  saved: number;
  savedPercent: number;
  significant: boolean;
}
/**
 * An image for the model to look at, in base64.
 */
export interface Attachment {
  mimeType: string;
  data: string;
}
export interface FormatResultParams {
  tool: string;
  output?: string | null;
  resultJson?: string | null;
  arguments?: unknown;
  exitCode?: number | null;
  status?: Status | null;
  toolCallId?: string | null;
  mode?: Mode | null;
  maxChars?: number | null;
  intent?: string | null;
}
export interface ListToolsParams {
  format?: Provider | null;
}
export interface ListToolsResult {
  tools: (
    | ToolDescription
    | {
        [k: string]: unknown;
      }
  )[];
}
export interface ToolDescription {
  name: string;
  description: string;
  inputSchema: {
    [k: string]: unknown;
  };
  readOnly: boolean;
}
export interface ReadOutputParams {
  id: string;
  offset?: number;
  column?: number;
  limit?: number | null;
  ansi?: boolean;
}
export interface ReadOutputResult {
  text: string;
  totalLines: number;
  nextOffset: number | null;
  nextColumn: number | null;
  done: boolean;
}
export interface SearchOutputParams {
  id: string;
  pattern: string;
  limit?: number;
  offset?: number;
  backward?: boolean;
}
export interface SearchOutputResult {
  matches: OutputMatch[];
  total: number;
}
export interface OutputMatch {
  line: number;
  column: number;
  text: string;
}
export interface GetResultParams {
  id: string;
}
export interface ListResultsParams {
  limit?: number;
}
export interface ListResultsResult {
  results: ResultEntry[];
}
export interface ResultEntry {
  id: string;
  toolCallId: string;
  tool: string;
  call: string;
  inline: string;
  status: string;
  uri: string;
  startedAt: string;
  source: string;
  kind: string;
  title: string;
  headline: string;
  durationMs: number;
  lines: number;
  tail: string;
  tokens: Tokens | null;
  own: boolean;
}
export interface GetDocumentLinesParams {
  uri: string;
}
export interface GetDocumentLinesResult {
  stretches: Stretch[];
  totalLines: number;
  whole: boolean;
}
/**
 * Rows of a document that show consecutive lines of the output.
 */
export interface Stretch {
  row: number;
  line: number;
  count: number;
}
export interface ClearProblemsParams {}
export interface ClearProblemsResult {
  cleared: number;
}
export interface GetStatsParams {}
export interface GetStatsResult {
  total: Savings;
  byTool: {
    [k: string]: Savings;
  };
  mostRecalled: RecalledCommand[];
  bySource: {
    [k: string]: Savings;
  };
  byDay: {
    [k: string]: Savings;
  };
}
export interface Savings {
  calls: number;
  uiTokens: number;
  llmTokens: number;
  recallTokens: number;
  savedPercent: number;
  baselineTokens: number;
  savedTokens: number;
  unmeasuredCalls: number;
  summarized: number;
  recalled: number;
  rescued: number;
}
/**
 * A command whose summaries were followed by `read_output`.
 */
export interface RecalledCommand {
  command: string;
  calls: number;
  recalled: number;
}
export interface SerializeMessagesParams {
  messages: Message[];
  format: Provider;
  images?: boolean;
}
export interface SerializeMessagesResult {
  messages: {
    [k: string]: unknown;
  }[];
  system: string | null;
}
export interface ParseReplyParams {
  format: Provider;
  reply: unknown;
}
export interface ParseReplyResult {
  messages: Message[];
  text: string;
  calls: ToolCall[];
  stopReason: string | null;
  paused: boolean;
}
export interface ToolCall {
  toolCallId: string;
  tool: string;
  arguments: unknown;
}
export interface FitContextParams {
  messages: Message[];
  maxTokens?: number;
  compressAt?: number;
}
export interface FitContextResult {
  messages: Message[];
  tokens: number;
  fits: boolean;
}
export interface ClientRequests {
  approveTool: {
    params: ApproveToolParams;
    result: ApproveToolResult;
  };
}
export interface ApproveToolParams {
  toolCallId: string;
  tool: string;
  arguments: {
    [k: string]: unknown;
  };
  question: string;
  diff: string | null;
}
export interface ApproveToolResult {
  approved: boolean;
}
export interface Notifications {
  toolProgress: {
    params: ToolProgress;
  };
  toolFinished: {
    params: ToolResult;
  };
  resultChanged: {
    params: ResultChanged;
  };
}
export interface ToolProgress {
  toolCallId: string;
  id: string;
  uri: string;
  call: string;
  lines: number;
  tail: string;
}
export interface ResultChanged {
  entry: ResultEntry;
  source: string;
}
