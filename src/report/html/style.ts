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
body { margin: 0 auto; padding: 28px 24px 80px; max-width: 1120px; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 26px; }
h2 { margin: 40px 0 4px; font-size: 18px; }
p, ul { margin: 6px 0; }
ul { padding-left: 20px; }
code, pre { font: 13px/1.5 ui-monospace, monospace; }
small, .quiet { color: var(--quiet); font-weight: 400; }
.good { color: var(--good); } .bad { color: var(--bad); } .doubt { color: var(--doubt); }
:focus-visible { outline: 2px solid var(--series-0); outline-offset: 2px; }
nav { position: sticky; top: 0; z-index: 5; display: flex; flex-wrap: wrap; gap: 2px 14px; padding: 8px 0; border-bottom: 1px solid var(--line); background: var(--page); font-size: 14px; }
nav a { text-decoration: none; } nav a:hover { text-decoration: underline; }
html { scroll-padding: 70px 0 120px; }
.chapter:focus-visible { outline: none; }
h3 { margin: 16px 0 4px; font-size: 14px; }
a { color: var(--series-0); }
.verdict { margin: 18px 0; padding: 12px 18px; border-left: 5px solid; border-radius: 6px; background: var(--panel); }
.verdict h2 { margin: 0; font-size: 20px; }
.verdict h3 { margin: 10px 0 0; color: var(--quiet); font-size: 13px; }
.verdict ul, .verdict p { margin-top: 2px; color: var(--text); }
.verdict li .bad { font-size: 17px; font-weight: 600; }
.lead { font-size: 18px; font-weight: 600; }
td a, th a, li a, .lead a { color: inherit; text-decoration-color: var(--series-0); }
.frame { position: relative; margin: 8px 0; }
.scroll { overflow: auto; }
.scrolls::before { content: "scrolls sideways →"; display: block; color: var(--quiet); font-size: 12px; text-align: right; }
.goes-on::after { content: ""; position: absolute; z-index: 4; inset: 18px 0 0 auto; width: 22px; background: linear-gradient(to left, color-mix(in srgb, var(--text) 22%, transparent), transparent); pointer-events: none; }
.goes-down { border-bottom: 1px solid var(--line); }
.goes-down > .scroll { mask-image: linear-gradient(to top, transparent, #000 48px); }
.word { display: inline-block; }
.long { max-height: 420px; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { min-width: 70px; padding: 6px 12px 6px 0; border-bottom: 1px solid var(--line); text-align: left; font-weight: 400; }
th:first-child { position: sticky; left: 0; z-index: 1; background: var(--page); }
thead th:first-child { z-index: 3; }
td > small { white-space: nowrap; }
.name { white-space: nowrap; }
thead th { position: sticky; top: 0; z-index: 2; background: var(--page); font-size: 13px; font-weight: 600; vertical-align: bottom; }
.bar { display: flex; align-items: center; gap: 8px; white-space: nowrap; }
.interval { position: relative; flex: none; width: 150px; height: 2px; margin: 0 4px; background: var(--line); }
.interval:not(.bad) { color: var(--series-0); }
.interval::before, .interval::after, .interval i { content: ""; position: absolute; top: -3px; height: 8px; background: currentColor; }
.interval::before { left: var(--low); width: calc(var(--high) - var(--low)); opacity: 0.35; }
.interval::after { left: calc(var(--rate) - 4px); width: 8px; border-radius: 4px; }
.interval i { left: var(--threshold); top: -6px; width: 1px; height: 14px; background: var(--text); }
.amount { flex: none; width: calc(var(--share) * 120px); height: 8px; border-radius: 4px; background: var(--heat); }
.tag { padding: 1px 7px; border-radius: 9px; background: color-mix(in srgb, currentColor 12%, transparent); font-size: 12px; white-space: nowrap; }
.heat { max-height: 640px; }
.heat th, .heat td { padding: 3px 10px; border: 1px solid var(--page); font-size: 13px; }
.heat td { width: 360px; min-width: 110px; background-color: color-mix(in srgb, var(--heat) var(--share, 0%), transparent); }
.heat tr > :first-child { min-width: 300px; padding-left: 0; }
.rules { max-height: none; } .rules tr > :first-child { min-width: 440px; } .rules tbody tr > * { border-bottom-color: var(--line); }
.failed { color: var(--text); font-weight: 700; }
.never { color: var(--quiet); background: repeating-linear-gradient(135deg, var(--panel) 0 5px, transparent 5px 10px); }
.legend { display: flex; flex-wrap: wrap; gap: 2px 18px; font-size: 13px; }
.charts { display: flex; flex-wrap: wrap; gap: 14px 22px; margin: 10px 0; }
.dots { display: grid; grid-template-columns: fit-content(40%) minmax(0, 1fr); gap: 0 16px; align-items: center; max-width: 760px; padding-right: 6px; font-size: 13px; }
.axis { display: flex; justify-content: space-between; }
.tracks { display: grid; align-content: center; align-self: stretch; padding: 7px 0; border: solid var(--line); border-width: 0 1px 1px; background: linear-gradient(var(--line) 0 0) center / 1px 100% no-repeat; }
.tracks i { height: 5px; }
.tracks i[style] { width: 8px; height: 8px; margin: -1.5px 0 -1.5px calc(var(--rate) - 4px); border-radius: 4px; background: currentColor; }
figure { margin: 0; max-width: 100%; } figcaption { font-size: 13px; font-weight: 600; }
.filters { display: flex; flex-wrap: wrap; align-items: end; gap: 12px; margin: 10px 0; }
label:has(#search) { flex: 1 0 260px; } #search { max-width: none; }
label { display: grid; color: var(--quiet); font-size: 13px; }
select, input, button { max-width: 200px; height: 34px; padding: 0 8px; border: 1px solid var(--line); border-radius: 6px; background: var(--panel); color: var(--text); font: inherit; font-size: 14px; }
button { margin-top: 12px; padding: 0 16px; cursor: pointer; }
button.copy { height: 22px; margin: 0 14px 0 6px; padding: 0 8px; font-size: 12px; }
del { background: color-mix(in srgb, var(--bad) 25%, transparent); }
ins { background: color-mix(in srgb, var(--good) 25%, transparent); }
.card, #entries > details { border-bottom: 1px solid var(--line); }
.card[open], #entries > [open] { padding-bottom: 12px; }
.fold > summary { padding: 2px 0; color: var(--quiet); font-size: 13px; }
.body { margin-left: 17px; } .body > p { font-size: 13px; }
.body > .right { padding: 8px 12px; border-left: 4px solid var(--good); border-radius: 6px; background: color-mix(in srgb, var(--good) 9%, transparent); font-size: 15px; }
.beside > div { display: grid; gap: 2px 14px; padding: 4px 8px; border-bottom: 1px solid var(--line); font-size: 13px; }
.steps > div { grid-template-columns: 96px repeat(2, minmax(0, 1fr)); }
.changes > div { grid-template-columns: repeat(4, minmax(0, 1fr)); }
.beside .head { font-weight: 600; } .beside .tag { margin-left: 6px; }
.parting { background: color-mix(in srgb, var(--heat) 10%, transparent); }
.flip { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 20px; }
.flip .said { grid-template-columns: minmax(0, 1fr); gap: 0; }
summary { padding: 7px 0; cursor: pointer; }
summary > * { margin-right: 8px; }
summary > .tag, summary > small, summary > code { display: inline-block; max-width: calc(100% - 24px); vertical-align: baseline; }
.prompt { display: block; margin-left: 17px; overflow: hidden; font-size: 13px; text-overflow: ellipsis; white-space: nowrap; }
.said, dl { display: grid; grid-template-columns: 150px minmax(0, 1fr); gap: 4px 12px; margin: 6px 0; }
.said > small { padding-top: 6px; } .said p { margin: 3px 0; font-size: 14px; }
.said pre { min-height: 31px; max-height: 16em; overflow: auto; border-left: 3px solid transparent; }
.of-user pre { background: color-mix(in srgb, var(--series-0) 10%, transparent); }
.is-bad pre { max-height: none; border-color: var(--bad); } .is-doubt pre { border-color: var(--doubt); } .is-good pre { border-color: var(--good); }
dl { grid-template-columns: 80px minmax(0, 1fr); margin-left: 17px; }
dt { color: var(--quiet); } dd { margin: 0; }
pre { margin: 0; padding: 6px 10px; border-radius: 6px; background: var(--panel); white-space: pre-wrap; }
mark { padding: 1px 2px; border-radius: 3px; background: color-mix(in srgb, var(--heat) 40%, transparent); color: inherit; font-weight: 700; }
@media (max-width: 640px) {
  body { padding: 16px; } html { scroll-padding-top: 8px; } nav { position: static; }
  th:first-child, .heat tr > :first-child, .rules tr > :first-child { min-width: 130px; max-width: 170px; }
  .said, dl, .flip, .steps > div, .changes > div { grid-template-columns: minmax(0, 1fr); }
  .body, dl { margin-left: 0; } .said, dl { gap: 0; } dt { margin-top: 6px; font-size: 13px; }
  .beside .head { display: none; } .beside > div > :first-child { font-weight: 600; }
  [data-label]::before { content: attr(data-label) ": "; color: var(--quiet); }
  select, input { max-width: 168px; } .amount { width: calc(var(--share) * 40px); }
}
`;
