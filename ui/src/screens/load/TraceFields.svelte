<!-- @component The trace to replay, how much of it, and what that part holds. -->
<script lang="ts">
  import { Count, Decimal, Field, FileButton } from "$components";
  import { call } from "$lib/call";
  import { upload } from "$lib/files";
  import type { Snippet } from "svelte";
  import { form } from "./form.svelte";
  import { t } from "./text";

  let { summary, children }: { summary: string; children: Snippet } = $props();

  async function open(file: File) {
    await upload(file.slice(0, await call("begin_trace_file")));
    await call("read_trace_file", { name: file.name });
    form.traceFile = { name: file.name };
  }
</script>

<div class="row">
  <FileButton label={t.openTrace} accept=".jsonl,.ndjson,.json,.csv,.tsv,.txt" onopen={open} />
  <span class={{ muted: !form.traceFile }} role="status">{summary || (form.traceFile?.name ?? t.traceForms)}</span>
</div>
<div class="fields">
  {@render children()}
  <Field label={t.firstSeconds}>
    <Decimal min="0" bind:value={form.tracePart.first_seconds} placeholder={t.all} />
  </Field>
  <Field label={t.firstRequests}>
    <Count min="1" bind:value={form.tracePart.first_requests} placeholder={t.all} />
  </Field>
  <Field label={t.cutPrompts}>
    <Count min="1" bind:value={form.tracePart.longest_prompt} placeholder={t.noLimit} />
  </Field>
  <Field label={t.cutReplies}>
    <Count min="1" bind:value={form.tracePart.longest_reply} placeholder={t.noLimit} />
  </Field>
</div>

<style>
  span {
    overflow-wrap: anywhere;
  }
</style>
