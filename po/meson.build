# LINGUAS lists the languages to build. docs/languages.md says how to update them.
catalogues = i18n.gettext('tricine', preset: 'glib',
  args: ['--no-location', '--add-comments=Translators'])[0]
