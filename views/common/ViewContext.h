#pragma once

#include "model/core/Activity.h"
#include "model/run/Store.h"
#include "model/spec/Session.h"

namespace tensorscope {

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

    const Snapshot& snapshot() const { return store.snapshot(); }
    const Workspace& workspace() const { return session.workspace(); }
};

} // namespace tensorscope
