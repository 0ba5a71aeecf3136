export function report(holds: boolean, line: string, details: string[]): void {
  console.log(`${holds ? "ok" : "MISSED"}  ${line}`);
  for (const detail of details) console.log(`      ${detail}`);
  if (!holds) process.exitCode = 1;
}

export function tallied(names: string[]): string[] {
  return [...new Set(names)].map((name) => `${name}: ${names.filter((other) => other === name).length}`);
}
