#pragma once

#include "model/core/Activity.h"
#include "model/core/LatestJob.h"
#include "model/run/Store.h"
#include "model/spec/Cursor.h"
#include "model/spec/Session.h"
#include "views/common/Widgets.h"

#include <QClipboard>
#include <QGuiApplication>

class QIODevice;

namespace tensorscope {

/// Saves what `write` puts out as a file, unless that would lose one of the user's. It is for a worker.
using FileWriter = std::function<void(const QString& path, const std::function<void(QIODevice&)>& write)>;

/// What a window lends to its views. It outlives them.
struct ViewContext {
    Store& store;
    Session& session;
    Activity& activity;

    /// Shows what is under the pointer in the status bar; an empty text clears it.
    std::function<void(const QString&)> showReadout = [](const QString&) {};
    /// Says for a moment that something has been done, such as a copy.
    std::function<void(const QString&)> showMessage = [](const QString&) {};
    /// "What changed here?": compares the checkpoints on either side of a step of a run's curves.
    std::function<void(const RunAddress&, const QString& tag, Step)> explainChange = [](auto&&...) {};
    /// Opens the export dialog on the current page's figures.
    std::function<void()> exportFigures = [] {};
    /// The only way in which a view writes a file. The writer knows the sources that are open now.
    std::function<FileWriter()> fileWriter;
    LatestJob copyJob{activity, Text::tr("Copying")};

    /// Puts text on the clipboard, and says so with `message`.
    void copy(const QString& text, const QString& message) const
    {
        QGuiApplication::clipboard()->setText(text);
        showMessage(message);
    }
    /// The same for rows of a table, which `format` turns into text on a worker.
    void copyRows(const std::function<QString(const Task&)>& format)
    {
        copyJob.start(format, [this](const Result<QString>& text) {
            text ? copy(*text, Text::tr("Copied the rows")) : showMessage(sentence(text.error()));
        });
    }

    const Snapshot& snapshot() const { return store.snapshot(); }
    const Workspace& workspace() const { return session.workspace(); }
    std::optional<Step> cursorFor(const TensorAddress& address) const
    {
        return cursorStep(snapshot(), workspace(), address);
    }
    /// See Workspace::lastShown.
    void noteShown(const QString& page, const TensorAddress& address) const
    {
        if (const auto last = workspace().lastShown.find(page);
            last == workspace().lastShown.end() || last->second != address)
            session.amend([&](Workspace& amended) { amended.lastShown[page] = address; });
    }
    void moveCursor(const TensorAddress& address, Step step) const
    {
        session.edit([&](Workspace& edited) { edited.cursor = momentAt(snapshot(), edited, address, step); });
    }
};

} // namespace tensorscope
