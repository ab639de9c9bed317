kernel void signature_${INDEX}(${PARAMETERS}) {}
