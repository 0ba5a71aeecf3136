/** How the model families open a call in their own markup. */
export const callOpening =
  /<(?:\w+:)?(?:tool_call|toolcall|function_calls?|tool_use|start_function_call)s?>|<function[= ]|<invoke name=|\[TOOL_(?:CALLS|REQUEST)\]|<\|(?:python_tag|START_ACTION|tool_call\w{0,20}|action_start)\|?>|<｜(?:tool▁call|DSML)|to=functions\.|```tool_(?:code|call)|\bfunctools\[/i;

/** How they go on with one and close it. */
export const callInnards =
  /<\/?(?:\w+:)?(?:parameter|invoke|arg_key|arg_value)\b[^<>]{0,80}>|<\/(?:\w+:)?(?:tool_call|function|function_calls|tool_use)>|<\/?[|｜][\w▁]{2,30}[|｜]|\[ARGS\]/i;
