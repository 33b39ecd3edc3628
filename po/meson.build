# `ninja -C build tricine-pot` writes the template. LINGUAS lists the languages to build.
i18n.gettext('tricine', preset: 'glib')
