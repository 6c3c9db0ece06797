#pragma once

#include "model/run/RunState.h"

namespace tensorscope {

/// What stands as A or as B: all that a run saved at one step, one part of that, or one tensor.
struct Side {
    /// With no part and no name, the whole run; with a name and no part, a logged tag. A name
    /// that ends in `/` or `.` is a scope: the tensors whose names begin with it, without it.
    TensorAddress address;
    /// None is the newest.
    std::optional<Step> step;

    bool isSet() const { return !address.source.isEmpty(); }
    bool isScope() const
    {
        return !address.part.isEmpty() && (address.name.endsWith('/') || address.name.endsWith('.'));
    }
    bool operator==(const Side&) const = default;
};

struct Sides {
    Side a;
    Side b;

    bool operator==(const Sides&) const = default;
};

struct SideTensor {
    /// As `ls` lists it.
    QString name;
    /// What people call it.
    QString label;
    /// Further names that it may be paired by: without its part's, and as users know it.
    QStringList aliases;
    TensorAddress address;
    Tensor tensor;
    Role role = Role::Trainable;
    AxisOrder axisOrder = AxisOrder::Unknown;
    SeriesKind kind = SeriesKind::Tensor;
    /// Logged, or dumped beside a model, so no restore would load.
    bool isCaptured = false;

    /// Not a counter, an optimizer's state or a capture, which all change much as a matter of course.
    bool isWeight() const;
};

struct SideContents {
    /// "toys_fast, step 600", or a file's name.
    QString title;
    std::optional<Step> step;
    std::vector<SideTensor> tensors;
    /// It is one tensor, which is compared with another such whatever their names.
    bool isLone = false;
    /// Parts that could not be scanned, and damage in those that could.
    std::vector<Error> problems;
    /// Of its main part, whose tensors come first.
    std::shared_ptr<const Lazy<Adapter>> adapter;
};

/// Reads indexes only. Throws if the side is not there, or holds no tensor.
SideContents loadSide(const Snapshot& snapshot, const Side& side, const Task& task = {});

/// The one file that stands for the side: its part's, or its run's main part's. Throws if there is none.
const Checkpoint& checkpointOfSide(const Snapshot& snapshot, const Side& side);

/// Equal for two snapshots only if the side reads the same in both. It touches no file.
using SideIdentity = std::vector<std::pair<std::shared_ptr<const void>, std::int64_t>>;
SideIdentity identityOf(const Snapshot& snapshot, const Side& side);

/// The steps that the side could be moved to, ascending. It touches no file.
std::vector<Step> stepsOf(const Snapshot& snapshot, const Side& side);

} // namespace tensorscope
