export const style = `
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f5f6f8; --text: #1b1f27; --quiet: #5c6573; --line: #dcdfe5;
  --good: #17703a; --bad: #bd2130; --doubt: #8a5a00; --heat: #f0565e;
  --series-0: #2b62c9; --series-1: #d96c0c; --series-2: #14897a; --series-3: #9347c4; --series-4: #c23a83; --series-5: #6d7420;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #12151b; --panel: #1c2029; --text: #e4e7ed; --quiet: #9aa4b4; --line: #323947;
    --good: #5fd08a; --bad: #ff8a8f; --doubt: #e9b752; --heat: #d93a45;
    --series-0: #79a6ff; --series-1: #ffa657; --series-2: #4fd0bf; --series-3: #c99bf0; --series-4: #f58cc1; --series-5: #c3cb62;
  }
}
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 28px 24px 80px; max-width: 1120px; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 26px; }
h2 { margin: 40px 0 4px; font-size: 18px; }
p, ul { margin: 6px 0; }
ul { padding-left: 20px; }
code, pre { font: 13px/1.5 ui-monospace, monospace; }
small, .quiet { color: var(--quiet); font-weight: 400; }
.good { color: var(--good); } .bad { color: var(--bad); } .doubt { color: var(--doubt); }
:focus-visible { outline: 2px solid var(--series-0); outline-offset: 2px; }
nav { display: flex; flex-wrap: wrap; gap: 4px 20px; }
a { color: var(--series-0); }
.verdict { margin: 18px 0; padding: 12px 18px; border-left: 5px solid; border-radius: 6px; background: var(--panel); }
.verdict h2 { margin: 0; font-size: 20px; }
.verdict h3 { margin: 10px 0 0; color: var(--quiet); font-size: 13px; }
.verdict ul, .verdict p { margin-top: 2px; color: var(--text); }
.verdict li .bad { font-size: 17px; font-weight: 600; }
td a, th a, li a { color: inherit; text-decoration-color: var(--series-0); }
.scroll { overflow: auto; margin: 8px 0; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { min-width: 110px; padding: 6px 12px 6px 0; border-bottom: 1px solid var(--line); text-align: left; font-weight: 400; }
th:first-child { position: sticky; left: 0; z-index: 1; background: var(--page); }
thead th:first-child { z-index: 3; }
td, .name { overflow-wrap: break-word; }
.name { white-space: nowrap; }
thead th { position: sticky; top: 0; z-index: 2; background: var(--page); font-size: 13px; font-weight: 600; vertical-align: bottom; }
.bar { display: flex; align-items: center; gap: 8px; white-space: nowrap; }
.interval { position: relative; flex: none; width: 150px; height: 2px; margin: 0 4px; background: var(--line); }
.interval:not(.bad) { color: var(--series-0); }
.interval::before, .interval::after, .interval i { content: ""; position: absolute; top: -3px; height: 8px; background: currentColor; }
.interval::before { left: var(--low); width: calc(var(--high) - var(--low)); opacity: 0.35; }
.interval::after { left: calc(var(--rate) - 4px); width: 8px; border-radius: 4px; }
.interval i { left: var(--threshold); top: -6px; width: 1px; height: 14px; background: var(--text); }
.tag { padding: 1px 7px; border-radius: 9px; color: var(--bad); background: color-mix(in srgb, currentColor 12%, transparent); font-size: 12px; white-space: nowrap; }
.tag.since { color: var(--doubt); }
.heat { max-height: 640px; }
.heat th, .heat td { padding: 3px 10px; border: 1px solid var(--page); font-size: 13px; }
.heat td { width: 360px; background-color: color-mix(in srgb, var(--heat) var(--share, 0%), transparent); }
.heat tr > :first-child { min-width: 300px; padding-left: 0; }
.never { color: var(--quiet); background: repeating-linear-gradient(135deg, var(--panel) 0 5px, transparent 5px 10px); }
.legend { display: flex; flex-wrap: wrap; gap: 2px 18px; font-size: 13px; }
.trends { display: flex; flex-wrap: wrap; gap: 14px 30px; }
figure { margin: 0; } figcaption { font-size: 13px; font-weight: 600; }
.filters { display: flex; flex-wrap: wrap; align-items: end; gap: 12px; margin: 10px 0; }
label { display: grid; color: var(--quiet); font-size: 13px; }
select, input, button { max-width: 300px; height: 34px; padding: 0 8px; border: 1px solid var(--line); border-radius: 6px; background: var(--panel); color: var(--text); font: inherit; font-size: 14px; }
button { margin-top: 12px; padding: 0 16px; cursor: pointer; }
button.copy { height: 22px; margin: 0 14px 0 6px; padding: 0 8px; font-size: 12px; }
del { background: color-mix(in srgb, var(--bad) 25%, transparent); }
ins { background: color-mix(in srgb, var(--good) 25%, transparent); }
details { border-bottom: 1px solid var(--line); }
details[open] { padding-bottom: 12px; }
summary { padding: 7px 0; cursor: pointer; }
summary > * { margin-right: 8px; }
.prompt { display: block; margin-left: 17px; overflow: hidden; font-size: 13px; text-overflow: ellipsis; white-space: nowrap; }
.said, dl { display: grid; grid-template-columns: 150px minmax(0, 1fr); gap: 4px 12px; margin: 6px 0 6px 17px; }
details > p { margin-left: 17px; font-size: 13px; }
dl { grid-template-columns: 80px minmax(0, 1fr); }
dt { color: var(--quiet); } dd { margin: 0; }
pre { margin: 0; padding: 6px 10px; border-radius: 6px; background: var(--panel); white-space: pre-wrap; }
mark { padding: 1px 2px; border-radius: 3px; background: color-mix(in srgb, var(--heat) 40%, transparent); color: inherit; font-weight: 700; }
@media (max-width: 640px) { body { padding: 16px; }
  th:first-child, .heat tr > :first-child { width: 150px; min-width: 150px; } .said, dl { grid-template-columns: minmax(0, 1fr); } }
`;
