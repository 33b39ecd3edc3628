<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tricine/Tricine/ui">
    <file>tc-learning-window.ui</file>
    <file>tc-panel.ui</file>
    <file>tc-patient-form.ui</file>
    <file>tc-questions.ui</file>
    <file>tc-start-page.ui</file>
    <file>tc-study-list.ui</file>
    <file>tc-viewer.ui</file>
    <file>tc-window.ui</file>
  </gresource>
</gresources>
