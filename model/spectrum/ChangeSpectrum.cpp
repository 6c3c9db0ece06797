#include "model/spectrum/ChangeSpectrum.h"

#include "model/heatmap/TensorStep.h"
#include "model/spec/Cursor.h"
#include "model/spectrum/SpectrumSpec.h"

namespace tensorscope {

bool hasSpectrumOfChange(const Snapshot& snapshot, const Workspace& workspace, const ComparedPair& pair)
{
    if (!pair.a || !pair.b || pair.status == PairStatus::Reshaped)
        return false;
    const Sides sides = resolveSides(snapshot, workspace);
    const RunPointer runOfA = snapshot.findRun(pair.a->address.runAddress());
    const TensorChoice::Loaded loaded{{.tensor = pair.b->tensor, .kind = pair.b->kind}};
    return runOfA && snapshot.findRun(pair.b->address.runAddress())
        && std::ranges::count(viewsOf(loaded), TensorView::Spectrum) > 0
        && workspace.spec<CompareSpec>().rules.pairing == PairingRules()
        && sides.a.address.name == sides.b.address.name
        && (pair.a->address.part == pair.b->address.part || !runOfA->findPart(pair.b->address.part));
}

void showSpectrumOfChange(Workspace& workspace, const Snapshot& snapshot, const ComparedPair& pair)
{
    Sides sides = resolveSides(snapshot, workspace);
    // An adapter's merged weight has its base's address. The sign of a difference does not matter here.
    if (pair.b->address.runAddress() != sides.b.address.runAddress())
        std::swap(sides.a, sides.b);
    auto spectrum = workspace.spec<SpectrumSpec>();
    spectrum.minusRun = sides.a.address.runAddress();
    spectrum.minusStep = sides.a.step;
    workspace.setSpec(spectrum);
    auto tensor = workspace.spec<TensorSpec>();
    tensor.view = TensorView::Spectrum;
    workspace.setSpec(tensor);
    workspace.selection = pair.b->address;
    workspace.page = pageName::tensor;
    if (sides.b.step)
        workspace.cursor = momentAt(snapshot, workspace, workspace.selection, *sides.b.step);
}

} // namespace tensorscope
