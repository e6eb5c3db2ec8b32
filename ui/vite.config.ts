import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  build: {
    // The content security policy allows no inlined font.
    assetsInlineLimit: 0,
    // The bundle is read from the binary, not downloaded.
    chunkSizeWarningLimit: 1000,
  },
});
