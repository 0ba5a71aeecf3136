#!/usr/bin/env node
import { CommanderError } from "commander";
import module from "node:module";
import { InputError } from "../core/base/input-error.js";
import { printable } from "../core/base/text.js";
import { exitCodes } from "./exit-codes.js";
import { program } from "./program.js";

// From Node 22 on, this spares compiling some 500 modules at each start.
(module as { enableCompileCache?(): unknown }).enableCompileCache?.();

// A reader such as `head` may close the pipe early. That is no fault, and the exit code still tells the verdict.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") process.exitCode = exitCodes.inconclusive;
  });
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && exitCodes.wrongInput;
  else {
    // Node's own code for a crash is 1, which here would mean that a model failed.
    const isInput = error instanceof InputError;
    const { code, message, stack = message } = error as NodeJS.ErrnoException;
    process.stderr.write(`miscall: ${printable(isInput || /^(SQLITE|E[A-Z]+$)/.test(code ?? "") ? message : stack)}\n`);
    process.exitCode = isInput ? exitCodes.wrongInput : exitCodes.inconclusive;
  }
}

// A user's module may have left a timer or a connection open.
process.stdout.write("", () => process.stderr.write("", () => process.exit()));
