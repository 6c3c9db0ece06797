#include "app/workbench/Preferences.h"

#include "views/common/Theme.h"

#include <QApplication>
#include <QSettings>

namespace tensorscope {

Preferences Preferences::load()
{
    const QSettings settings;
    return {.theme = settings.value("theme").toString(),
            .recent = settings.value("recent").toStringList(),
            .lastSession = settings.value("lastSession").toString(),
            .geometry = settings.value("window/geometry").toByteArray(),
            .columns = settings.value("window/columns").toByteArray(),
            .leftRows = settings.value("window/leftRows").toByteArray(),
            .showsSources = settings.value("window/sources", true).toBool(),
            .showsOptions = settings.value("window/options", true).toBool()};
}

void Preferences::save() const
{
    QSettings settings;
    settings.setValue("theme", theme);
    settings.setValue("recent", recent);
    settings.setValue("lastSession", lastSession);
    settings.setValue("window/geometry", geometry);
    settings.setValue("window/columns", columns);
    settings.setValue("window/leftRows", leftRows);
    settings.setValue("window/sources", showsSources);
    settings.setValue("window/options", showsOptions);
}

void Preferences::addRecent(const QString& path)
{
    constexpr qsizetype mostRecent = 10;
    recent.removeAll(path);
    recent.prepend(path);
    recent = recent.mid(0, mostRecent);
}

void applyNamedTheme(const QString& name)
{
    // Asked once, before our own palette hides the desktop's.
    static const bool isDesktopDark = QApplication::palette().color(QPalette::Window).lightness() < 128;
    applyTheme(name == "dark" || (name != "light" && isDesktopDark) ? Theme::dark() : Theme::light());
}

} // namespace tensorscope
