import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [svelte()],
  resolve: { alias: { $lib: "/src/lib", $components: "/src/components", $screens: "/src/screens" } },
  server: { strictPort: true },
  logLevel: "warn",
  build: { reportCompressedSize: false, cssCodeSplit: false },
});
