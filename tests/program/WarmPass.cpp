// Prints the seconds of a model's best pass, once it is open and has run: warm_pass MODEL INPUT LAYER
// No result is kept between the passes, and each reads the weights anew.

#include "model/graph/Activations.h"
#include "support/Reading.h"

#include <QElapsedTimer>

#include <cstdio>

int main(int argc, char** argv)
{
    using namespace tensorscope;
    if (argc != 4)
        return 2;
    const SourcePointer model = readSource(sourceSpecFor(argv[1]));
    const auto graph = model->runs.front()->mainPart()->checkpoints.front().catalog()->graph();
    const Tensor input = scanFile(argv[2]).tensors.at(0).tensor;

    constexpr int passes = 4;
    qint64 best = std::numeric_limits<qint64>::max();
    for (int pass = 0; pass < passes; ++pass) {
        QElapsedTimer timer;
        timer.start();
        inference::activationOf(*graph, argv[3], input);
        best = std::min(best, timer.nsecsElapsed());
    }
    std::printf("%.4f\n", double(best) / 1e9);
}
