#pragma once

#include <QByteArray>
#include <QStringList>

namespace tensorscope {

/// What the window remembers from one run to the next. It is read once, at the start.
struct Preferences {
    /// `light`, `dark`, or empty for the desktop's.
    QString theme;
    /// The newest first.
    QStringList recent;
    /// The names of the sources that were open last; see LastSession.
    QString lastSession;
    QByteArray geometry;
    QByteArray columns;
    QByteArray leftRows;
    bool showsSources = true;
    bool showsOptions = true;

    static Preferences load();
    void save() const;
    void addRecent(const QString& path);
};

/// `light`, `dark`, or anything else for the desktop's.
void applyNamedTheme(const QString& name);

} // namespace tensorscope
