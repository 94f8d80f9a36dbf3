import numpy as np

P = dict(
    floor=0.7, kcost=0.3, kload=0.06, kred=2.7, omega=1.37, share=0.25, K=8, hop=0.01, mono=1,
    longest=0.8, frac=0.05, linkhop=0.01, uses=2, linkmax=0.6, slack=0.1, tol=0.003, outer=4,
    sweeps=3, stride=1.14, septarget=1, cutbud=10, cycbud=1000, pacemem=0.5, minrounds=3,
    loadfloor=0.01, itempow=1, spare=3, reach=9, memspan=6, settle=20, skew=0, fill=1,
    rootpat=25, cutpat=60, treepat=5, rootcut=2, treecut=3, kickshare=0.1, grow=0.5,
)
T = np.array(list(P.values()), float)


def update(**values):
    P.update(values)
    T[:] = list(P.values())
