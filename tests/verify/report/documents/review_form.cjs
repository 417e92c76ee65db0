// What a review form does: marked, and then MathJax. Reads a JSON list of Markdown texts.
const { pathToFileURL } = require("url");
const { mathjax } = require("mathjax-full/js/mathjax.js");
const { TeX } = require("mathjax-full/js/input/tex.js");
const { SVG } = require("mathjax-full/js/output/svg.js");
const { liteAdaptor } = require("mathjax-full/js/adaptors/liteAdaptor.js");
const { RegisterHTMLHandler } = require("mathjax-full/js/handlers/html.js");
const { SerializedMmlVisitor } = require("mathjax-full/js/core/MmlTree/SerializedMmlVisitor.js");
require("mathjax-full/js/input/tex/AllPackages.js");
require("mathjax-full/js/util/entities/all.js");

RegisterHTMLHandler(liteAdaptor());

function formulas(html) {
  const InputJax = new TeX({ packages: ["base", "ams", "boldsymbol"], inlineMath: [["$", "$"], ["\\(", "\\)"]] });
  const page = mathjax.document(html, { InputJax, OutputJax: new SVG() }).findMath().compile();
  const visitor = new SerializedMmlVisitor();
  return Array.from(page.math, (item) => ({ tex: item.math, mathml: visitor.visitTree(item.root) }));
}

import(pathToFileURL(require.resolve("marked"))).then((module) => {
  const marked = module.marked ?? module.default.marked;
  const pages = JSON.parse(require("fs").readFileSync(0, "utf8")).map((text) => marked.parse(text));
  console.log(JSON.stringify(pages.map((html) => ({ html, formulas: formulas(html) }))));
});
