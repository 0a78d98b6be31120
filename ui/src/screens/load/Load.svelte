<script lang="ts">
  import { Card, Empty, Loaded, Page } from "$components";
  import { call } from "$lib/call";
  import { query } from "$lib/query.svelte";
  import RecentRuns from "$screens/run/RecentRuns.svelte";
  import { form } from "./form.svelte";
  import Selftest from "./Selftest.svelte";
  import SweepForm from "./SweepForm.svelte";
  import { t } from "./text";

  const ready = query(async () => {
    const [defaults] = await Promise.all([call("default_load_plan"), form.models.loaded]);
    form.options ??= defaults;
    return defaults;
  });
</script>

<Page title={t.title} subtitle={t.subtitle}>
  <div class="stack panels">
    <Card title={t.newSweep}>
      <Loaded query={ready}>
        {#if form.options}<SweepForm bind:options={form.options} />{/if}
      </Loaded>
    </Card>
    <RecentRuns title={t.recent} load={() => call("load_runs")}>
      <Empty icon="load" title={t.noSweeps} hint={t.noSweepsHint} />
    </RecentRuns>
    <Selftest />
  </div>
</Page>

<style>
  .panels {
    max-width: 1100px;
  }
</style>
