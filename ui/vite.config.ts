import { readdirSync, readFileSync } from "node:fs";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

/** What pdf.js fetches by name: character maps, fonts, and image decoders that need no WebAssembly. */
const PDF_DATA = { cmaps: /./, standard_fonts: /./, wasm: /fallback|JBIG2|OPENJPEG/ };

const pdfData: Plugin = {
  name: "pdf-data",
  generateBundle() {
    for (const [folder, wanted] of Object.entries(PDF_DATA)) {
      const from = `${import.meta.dirname}/node_modules/pdfjs-dist/${folder}`;
      for (const name of readdirSync(from).filter((name) => wanted.test(name))) {
        this.emitFile({ type: "asset", fileName: `pdf/${folder}/${name}`, source: readFileSync(`${from}/${name}`) });
      }
    }
  },
};

export default defineConfig({
  plugins: [react(), pdfData],
  worker: { format: "es" },
  build: {
    // The content security policy allows no inlined font.
    assetsInlineLimit: 0,
    // The bundle is read from the binary, not downloaded.
    chunkSizeWarningLimit: 1500,
  },
});
