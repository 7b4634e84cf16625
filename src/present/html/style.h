#pragma once

#include "present/html/markup.h"

namespace leakbound {

inline constexpr markup::Literal kPageStyle = R"css(
:root{color-scheme:light;--ink:#1b2430;--muted:#566170;--rule:#d9dee5;--wash:#f4f6f9;--blue:#0067a5}
*{box-sizing:border-box}
html{-webkit-text-size-adjust:100%;background:#fff}
body{margin:0;color:var(--ink);font:16px/1.55 system-ui,Segoe UI,Roboto,Helvetica,Arial,sans-serif}
main{max-width:752px;margin:0 auto;padding:32px 16px 48px;overflow-wrap:anywhere}
h1{font-size:28px;line-height:1.22;letter-spacing:-.01em;margin:0 0 16px}
h2{font-size:21px;line-height:1.3;margin:44px 0 10px;padding-top:20px;border-top:1px solid var(--rule)}
h3{font-size:16px;margin:20px 0 6px}
p{margin:0 0 12px}
figure{margin:22px 0}
figcaption{font-weight:600;font-size:15px;margin-bottom:10px}
svg{display:block;width:100%;height:auto}
svg.narrow{display:none;max-width:440px}
summary{cursor:pointer;color:var(--blue);font-size:14px;padding:6px 0}
.scroll{overflow-x:auto}
table{border-collapse:collapse;width:100%;font-size:14px;line-height:1.4}
th,td{padding:6px 0 6px 14px;border-bottom:1px solid var(--rule);text-align:left;vertical-align:top;font-weight:400;unicode-bidi:isolate;min-width:6em}
th:first-child{padding-left:0}
thead th{color:var(--muted);font-weight:600;font-size:13px;vertical-align:bottom;overflow-wrap:normal}
.n{text-align:right;font-variant-numeric:tabular-nums;min-width:0}
td.n,tbody th.n{white-space:nowrap}
.note{color:var(--muted);font-size:14px}
figure .note{margin:8px 0 0}
header{display:flex;justify-content:space-between;align-items:center;gap:12px;margin-bottom:20px;color:var(--muted);font-size:14px}
header b{color:var(--ink)}
.badge{flex:none;padding:2px 10px;border:1.5px solid;border-radius:4px;font-size:12px;font-weight:700;letter-spacing:.06em;text-transform:uppercase}
.secret{color:#a32a00}
.verdict{padding:22px 24px 12px;border-left:6px solid var(--tone);border-radius:0 8px 8px 0;background:var(--tint)}
.good{--tone:#00805e;--tint:#edf7f3}
.wary{--tone:#a67400;--tint:#fdf7e7}
.bad{--tone:#b02a00;--tint:#fdeee9}
.bad h1{color:var(--tone)}
.verdict h1{margin-bottom:10px}
.lead{font-size:18px;line-height:1.45}
.verdict h2{font-size:15px;margin:14px 0 4px;padding-top:12px;border-color:#0002}
.verdict ul{margin:0 0 12px;padding-left:20px;font-size:15px}
dl,dd{margin:0}
.tiles{display:grid;grid-template-columns:repeat(3,1fr);gap:12px;margin:16px 0}
.tiles>div{padding:12px 16px;border:1px solid var(--rule);border-radius:8px;font-size:13px;line-height:1.4;color:var(--muted)}
.tiles dt{font-weight:600;color:var(--ink)}
.tiles b{display:block;font-size:28px;line-height:1.35;color:var(--ink)}
.sides{display:grid;grid-template-columns:2fr 3fr;gap:0 32px;margin-bottom:6px}
.sides h3{margin:8px 0 10px}
.sides ul{list-style:none;margin:0;padding:0;font-size:14.5px;line-height:1.45}
.sides li{position:relative;margin-bottom:10px;padding-left:22px}
.sides li::before{position:absolute;left:0;font-weight:700}
.yes li::before{content:"✓";color:#00805e}
.no li::before{content:"✕";color:#b02a00}
.bad~* .yes li::before{content:"–";color:var(--muted)}
strong{font-weight:600}
.facts{margin-bottom:10px;font-size:14.5px}
.facts>div{display:grid;grid-template-columns:7.5em minmax(0,1fr);padding:6px 0;border-bottom:1px solid var(--rule)}
.facts dd>div+div{margin-top:6px}
.facts dt{color:var(--muted)}
.blank{height:3.2em}
code{font:13px/1.5 ui-monospace,Menlo,Consolas,DejaVu Sans Mono,monospace}
pre{margin:0 0 12px;padding:12px 14px;border-radius:6px;background:var(--wash);white-space:pre-wrap}
@media screen and (max-width:660px){
main{padding-top:20px}
h1{font-size:23px}
h2{font-size:19px;margin-top:32px}
svg.wide{display:none}
svg.narrow{display:block}
table{font-size:13px}
th,td{padding-left:10px}
.verdict{padding:16px 16px 6px}
.lead{font-size:16.5px}
.tiles,.sides{grid-template-columns:1fr}
.tiles{gap:8px}
.tiles>div{display:grid;grid-template-columns:2fr 3fr;align-items:center;padding:8px 14px}
.tiles dt{grid-column:1/3}
.tiles b{font-size:24px}
.facts code{display:block;max-width:32.5ch;font-size:12px}
.facts>div{grid-template-columns:6.5em minmax(0,1fr)}
}
@page{margin:16mm;@bottom-right{content:counter(page) " / " counter(pages);font:10px sans-serif}}
@page guarded{@bottom-left{content:"Confidential";font:10px sans-serif}}
@media print{
*{print-color-adjust:exact;-webkit-print-color-adjust:exact}
body{font-size:13.5px}
main{max-width:none;padding:0}
h2,h3,h2+p,figcaption{break-after:avoid}
svg{max-width:620px}
.bars details{display:none}
svg,tr,li,pre,.verdict,.tiles,.facts>div{break-inside:avoid}
.guarded{page:guarded}
h2{margin-top:26px;padding-top:12px}
.sides ul,.facts,.note{font-size:12px}
summary{display:block;color:var(--muted);font-size:11px;padding:10px 0 0;break-after:avoid}
details:not(.long)::details-content{content-visibility:visible}
.long:not([open]) summary::after{content:" are in the HTML file."}
.scroll{overflow:visible}
table,thead th{font-size:11px}
th,td{padding:3px 0 3px 8px}
}
)css";

}  // namespace leakbound
