#pragma once

#include "support/Fixtures.h"

#include <QByteArrayList>

#include <functional>

namespace tensorscope::testing {

struct FuzzTarget {
    QString name;
    /// Gives the number of things that it could read. A fault crashes, or throws what is no Error.
    std::function<int(const QByteArray& input, const Scratch& scratch)> run;
    std::function<QByteArrayList()> seeds;
};

const std::vector<FuzzTarget>& fuzzTargets();

FuzzTarget kerasTarget();
FuzzTarget onnxTarget();
std::vector<FuzzTarget> exportedTargets();
std::vector<FuzzTarget> huggingFaceTargets();
std::vector<FuzzTarget> fieldTargets();
std::vector<FuzzTarget> remoteTargets();
std::vector<FuzzTarget> shardedTargets();
std::vector<FuzzTarget> sweepTargets();
std::vector<FuzzTarget> tensorFlowTargets();
std::vector<FuzzTarget> trackerTargets();

/// The fixtures whose paths under tests/fixtures fit any of the globs, in the order of their names.
QStringList fixturesLike(const QStringList& globs);
std::function<QByteArrayList()> seedsLike(const QStringList& globs);

/// An input may stand for several files or records. With a marker between them, a change to one leaves the
/// others whole.
QByteArrayList piecesOf(const QByteArray& input);
QByteArray joinedPieces(const QByteArrayList& pieces);

} // namespace tensorscope::testing
