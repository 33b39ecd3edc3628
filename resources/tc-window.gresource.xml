<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tricine/Tricine">
    <file>style.css</file>
    <file alias="icons/scalable/apps/org.tricine.Tricine.svg">icons/org.tricine.Tricine.svg</file>
    <file alias="icons/scalable/actions/tc-brush-symbolic.svg">icons/tc-brush-symbolic.svg</file>
    <file alias="icons/scalable/actions/tc-compare-symbolic.svg">icons/tc-compare-symbolic.svg</file>
    <file alias="icons/scalable/actions/tc-eraser-symbolic.svg">icons/tc-eraser-symbolic.svg</file>
    <file alias="icons/scalable/actions/tc-flag-symbolic.svg">icons/tc-flag-symbolic.svg</file>
    <file alias="icons/scalable/actions/tc-iterations-symbolic.svg">icons/tc-iterations-symbolic.svg</file>
    <file alias="icons/scalable/actions/tc-lasso-symbolic.svg">icons/tc-lasso-symbolic.svg</file>
    <file alias="icons/scalable/actions/tc-line-symbolic.svg">icons/tc-line-symbolic.svg</file>
    <file alias="icons/scalable/actions/tc-nudge-symbolic.svg">icons/tc-nudge-symbolic.svg</file>
    <file alias="icons/scalable/actions/tc-phases-symbolic.svg">icons/tc-phases-symbolic.svg</file>
    <file alias="icons/scalable/actions/tc-pointer-symbolic.svg">icons/tc-pointer-symbolic.svg</file>
    <file alias="icons/scalable/actions/tc-slice-symbolic.svg">icons/tc-slice-symbolic.svg</file>
    <file alias="icons/scalable/actions/tc-stack-symbolic.svg">icons/tc-stack-symbolic.svg</file>
    <file alias="icons/scalable/actions/tc-track-symbolic.svg">icons/tc-track-symbolic.svg</file>
  </gresource>
</gresources>
