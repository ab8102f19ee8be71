// What one of doctor's checks found. Only a failure means that capture cannot work.

export interface Finding {
  status: "ok" | "warn" | "fail";
  detail: string;
  fix: string | null;
}

export const RUN_SETUP = "run eng-stats setup";

export const ok = (detail: string): Finding => ({ status: "ok", detail, fix: null });
export const warning = (detail: string, fix: string): Finding => ({ status: "warn", detail, fix });
export const failure = (detail: string, fix: string): Finding => ({ status: "fail", detail, fix });
