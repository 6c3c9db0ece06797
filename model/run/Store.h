#pragma once

#include "model/run/Snapshot.h"

#include <QObject>

namespace tensorscope {

/// The data that a window has open. Only the GUI thread touches it; workers are given snapshots.
class Store : public QObject {
    Q_OBJECT

public:
    const Snapshot& snapshot() const { return m_snapshot; }

    /// Adds a source, or replaces the one of the same name.
    void put(SourcePointer source);
    /// The same for a model's input.
    void putInput(SourcePointer input);
    /// A source or an input.
    void remove(const QString& name);

signals:
    void changed();

private:
    Snapshot m_snapshot;
};

} // namespace tensorscope
