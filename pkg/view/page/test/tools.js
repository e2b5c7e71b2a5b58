// TURNMESH names the binary, and CHROMIUM the browser if it is not on the PATH.

import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { chromium } from "playwright-core";

export const binary = resolve(process.env.TURNMESH ?? "../../../bin/turnmesh");

export const launch = () =>
  chromium.launch({ executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim() });
